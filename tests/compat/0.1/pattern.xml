<?xml version="1.0"?>
<bulletml type="vertical">
  <action label="top">
    <repeat><times>12 + $rank * 8</times><action>
      <fire><direction type="sequence">23 + $rand</direction><bulletRef label="bend"><param>2</param></bulletRef></fire>
      <wait>3</wait>
    </action></repeat>
  </action>
  <bullet label="bend">
    <speed>$1</speed>
    <action>
      <changeDirection><direction type="aim">0</direction><term>17</term></changeDirection>
      <wait>20</wait>
      <accel><vertical>1.5</vertical><term>11</term></accel>
    </action>
  </bullet>
</bulletml>
